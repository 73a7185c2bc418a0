//! Runs every `console` block in the manual. `TRYCMD=overwrite` rewrites their output.

#[test]
fn the_commands_in_the_docs_print_what_they_show() {
    trycmd::TestCases::new().case("../../README.md").case("../../docs/*.md");
}

#[test]
fn the_notation_page_names_every_game() {
    let page = std::fs::read_to_string("../../docs/notation.md").unwrap();
    for game in grundy::catalog() {
        assert!(page.contains(&format!("`{}`", game.examples[0])), "{}", game.name);
    }
}
