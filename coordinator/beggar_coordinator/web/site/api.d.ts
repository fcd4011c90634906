// The JSON that the pages are drawn from, as docs/scoreboard.md describes it. Browsers never load this file.

export type Setup = { rules: string; players: number; deck: string };
export type PublishedGame = { finder: string; deal: string; cards: number; tricks: number };
export type ListedGame = Setup & {
  deal: string;
  cards: number;
  tricks: number;
  cycle_tricks?: number;
  volunteer: string | null;
  name: string;
  team: string;
  found: number;
  published: string | null;
};
export type Step = Pick<ListedGame, "found" | "cards" | "deal" | "rules" | "volunteer" | "name" | "published">;

export type Campaign = Setup & {
  kind: string;
  searching: boolean;
  credit_per_second: number;
  milestones: Step[];
  tail: { cards: number; share: number }[];
};

export type Project = {
  export: { created: number } | null;
  best: ListedGame | null;
  campaigns: Campaign[];
  records: PublishedGame[];
  published_loops: PublishedGame[];
};
