/** Everything that a link restores, and its text after the `#`. Links are promised for good: see `docs/web.md`. */

const VERSION = 1;
const OPPONENTS = ["computer", "beginner", "friend"] as const;

export type Opponent = (typeof OPPONENTS)[number];

export interface Address {
  game: string;
  moves: string[];
  opponent: Opponent;
  first: 1 | 2;
  misere: boolean;
  hints: boolean;
  working: boolean;
  view: "play" | "sequence";
  /** Which of a sum's rules is plotted, counted from 1. */
  rule: number;
  /** The last heap, as typed. Empty for the usual one. */
  to: string;
  zoom: [number, number] | null;
}

/** `push` makes a step that Back undoes. */
export type Go = (change: Partial<Address>, how?: "push" | "replace") => void;

export const START: Address = {
  game: "nim 3 4 5",
  moves: [],
  opponent: "computer",
  first: 1,
  misere: false,
  hints: false,
  working: false,
  view: "play",
  rule: 1,
  to: "",
  zoom: null,
};

export function fresh(game: string): Partial<Address> {
  return { game, moves: [], rule: 1, zoom: null };
}

function fields(hash: string): URLSearchParams {
  // In a field that was typed with real spaces, a plus is a plus.
  const each = hash.replace(/^#\??/, "").split("&");
  return new URLSearchParams(
    each.map((field) => (/ |%20/.test(field) ? field.replaceAll("+", "%2B") : field)).join("&"),
  );
}

export function isNewer(hash: string): boolean {
  return Number(fields(hash).get("v")) > VERSION;
}

export function readAddress(hash: string): Address {
  const given = fields(hash);
  const word = (name: string): string | undefined => given.get(name)?.trim().toLowerCase();
  const isOn = (name: string): boolean => !["0", "false", "no", "off"].includes(word(name) ?? "0");
  const zoom = /^(\d{1,15})-(\d{1,15})$/.exec(word("zoom") ?? "");
  return {
    game: given.get("game") || START.game,
    moves: given.getAll("move"),
    opponent: OPPONENTS.find((opponent) => opponent === word("opponent")) ?? START.opponent,
    first: word("first") === "2" ? 2 : 1,
    misere: isOn("misere") || isOn("misère"),
    hints: isOn("hints"),
    working: isOn("working"),
    view: word("view") === "sequence" ? "sequence" : "play",
    rule: Math.max(1, Math.floor(Number(word("rule"))) || 1),
    to: given.get("to") ?? "",
    zoom: zoom && [Number(zoom[1]), Number(zoom[2])],
  };
}

export function writeAddress({ game, moves, zoom, ...options }: Address): string {
  const written = new URLSearchParams({ v: String(VERSION), game });
  for (const name of Object.keys(options) as (keyof typeof options)[]) {
    if (options[name] !== START[name]) written.set(name, options[name] === true ? "1" : String(options[name]));
  }
  if (zoom) written.set("zoom", zoom.join("-"));
  for (const move of moves) written.append("move", move);
  // These are safe in a fragment, and far easier to read.
  return `#${written.toString().replace(/%2C|%2F|%3A/g, decodeURIComponent)}`;
}
