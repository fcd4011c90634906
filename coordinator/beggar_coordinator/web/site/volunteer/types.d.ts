// The shapes that the tab's files pass to each other. Browsers never load this file.

import type { Challenge } from "../api.js";
import type { HeldUnit } from "./held-unit.js";

/** A volunteer's key. `file` is its text in PEM, and `id` its fingerprint. */
export type Key = { file: string; publicKey: string; id: string; sign(message: string): Promise<string> };

/** A public name and team. `changed` names those that the coordinator has yet to be told of. */
export type Profile = { name: string; team: string; changed: string[] };

export type LongestGame = { deal: string; rules: string; cards: number; campaign: string };

/** What the coordinator last said of a volunteer. */
export type Standing = {
  credit: string;
  rank: number;
  volunteers: number;
  statements: string[];
  longest: LongestGame | null;
  badges?: string[];
  challenge?: (Challenge & { rank: number; credit: string }) | null;
};

/** The part of project.json that the tab reads. Only an export has a `url`. */
export type ProjectAddress = { fingerprint: string; url?: string; export?: object };

/** A unit's game, its first seed, its threshold, and whether its games' families are to be walked. */
export type SeedRange = {
  rules: string;
  players: number;
  deck: number[];
  start: bigint | string;
  threshold: number;
  hasFamilies?: boolean;
};

/** Some seeds of a range, by their offsets. `toBeat` is the cards that a relative must pass to be kept. */
export type Slice = { range: SeedRange; from: number; to: number; threshold: number; toBeat: number };

export type Find = [offset: number, cards: number, isLoop: boolean];
export type Relative = { offset: number; deal: string; cards: number };
export type SearchedSlice = { from: number; to: number; finds: Find[]; relatives: Relative[]; seconds: number };

/** Where a device gets its work, and reports it. */
export type WorkSource = {
  nextUnit(fits?: (range: SeedRange) => boolean): HeldUnit | undefined;
  searched(unit: HeldUnit, slice: SearchedSlice): void;
  devicesMoved(): void;
};
