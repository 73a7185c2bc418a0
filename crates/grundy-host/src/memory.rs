//! How much memory this process may have.

/// Half of the memory that the machine, a container or a cluster's scheduler allows, where that can be found out.
pub fn default_memory() -> Option<u64> {
    allowed().map(|bytes| bytes / 2)
}

#[cfg(target_os = "linux")]
fn allowed() -> Option<u64> {
    linux::least_limit("/".as_ref())
}

#[cfg(not(target_os = "linux"))]
fn allowed() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&total| total > 0)
}

/// Linux limits memory by control groups, which form a tree. Slurm, systemd and Docker each set their limit on some
/// group between the process's own and the root, and every limit on that path holds.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::path::Path;

    /// `root` is the folder that holds `proc` and `sys`.
    pub fn least_limit(root: &Path) -> Option<u64> {
        let mut limits = Vec::from_iter(installed(root));
        // Each line is `number:controllers:path`. Version 2 has one tree, and names no controller.
        for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
            let [_, controllers, own_group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
            let file = match controllers {
                "" => "memory.max",
                _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
                _ => continue,
            };
            let tree = root.join("sys/fs/cgroup").join(controllers);
            for group in Path::new(own_group.trim_start_matches('/')).ancestors() {
                // A group without a limit says `max`, and a container cannot see the groups above its own.
                let text = fs::read_to_string(tree.join(group).join(file)).unwrap_or_default();
                limits.extend(text.trim().parse::<u64>());
            }
        }
        limits.into_iter().min()
    }

    fn installed(root: &Path) -> Option<u64> {
        let text = fs::read_to_string(root.join("proc/meminfo")).ok()?;
        let kibibytes: u64 = text.split_once("MemTotal:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes << 10)
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        /// The limit on a machine of 1,024,000 bytes, where `limits` are files under /sys/fs/cgroup.
        fn limit(groups: &str, limits: &[(&str, &str)]) -> Option<u64> {
            let root = tempfile::tempdir().unwrap();
            let write = |path: &str, text: &str| {
                let path = root.path().join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, format!("{text}\n")).unwrap();
            };
            write("proc/meminfo", "MemTotal:    1000 kB\nMemFree:  7 kB");
            write("proc/self/cgroup", groups);
            for (path, text) in limits {
                write(&format!("sys/fs/cgroup/{path}"), text);
            }
            least_limit(root.path())
        }

        #[test]
        fn a_job_is_limited_by_a_group_above_its_own() {
            let limits = [
                ("slurm/memory.max", "9000"),
                ("slurm/job_7/memory.max", "4000"),
                ("slurm/job_7/step_0/memory.max", "max"),
                ("slurm/job_8/memory.max", "10"),
            ];
            assert_eq!(limit("0::/slurm/job_7/step_0", &limits), Some(4000));
        }

        #[test]
        fn version_1_has_a_tree_for_memory() {
            let limits = [
                ("memory/memory.limit_in_bytes", "9223372036854771712"),
                ("memory/slurm/job:7/memory.limit_in_bytes", "5000"),
                ("memory/other/memory.limit_in_bytes", "10"),
            ];
            assert_eq!(limit("5:cpu,cpuacct:/other\n4:memory:/slurm/job:7/task\n0::/", &limits), Some(5000));
        }

        #[test]
        fn a_container_sees_its_own_group_as_the_root() {
            assert_eq!(limit("0::/", &[("memory.max", "3000")]), Some(3000));
            assert_eq!(limit("4:memory:/docker/abc", &[("memory/memory.limit_in_bytes", "2000")]), Some(2000));
        }

        #[test]
        fn without_a_lower_limit_the_machine_sets_it() {
            assert_eq!(limit("0::/a", &[("a/memory.max", "5000000")]), Some(1_024_000));
            assert_eq!(limit("", &[]), Some(1_024_000));
        }
    }
}
