/** Whose turn it is, and what they are called. Player 1 is the user, and player 2 the opponent. */

import type { Address } from "./address.ts";

export type Player = 1 | 2;

export function playerOf({ first }: Address, move: number): Player {
  return (first + move) % 2 === 1 ? 1 : 2;
}

export function isComputer({ opponent }: Address, player: Player): boolean {
  return opponent !== "friend" && player === 2;
}

export function nameOf({ opponent }: Address, player: Player): string {
  return opponent === "friend" ? `Player ${player}` : player === 1 ? "You" : "The computer";
}

/** The player, with a verb that takes an s. */
export function does(address: Address, player: Player, verb: string): string {
  const name = nameOf(address, player);
  return `${name} ${verb}${name === "You" ? "" : "s"}`;
}
