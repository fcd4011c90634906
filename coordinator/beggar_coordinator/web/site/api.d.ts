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

export type Day = { day: string; credit: string };
export type Ranked = { name: string; rank: number; credit: string };
export type Team = Ranked & { members: number; recent_credit: string; created: number; history: Day[] };
export type Badge = { name: string; kind: "credit" | "loop" | "record" };
export type Volunteer = Ranked & {
  id: string;
  history: Day[];
  badges: Badge[];
  next_milestones: (Badge & { seconds: number | null; credit?: string })[];
};

export type Challenge = { id: number; title: string; start: number; end: number };
export type Standings = Challenge & {
  credit: string;
  over: boolean;
  best: ListedGame | null;
  volunteers: (Ranked & { id: string; team: string })[];
  teams: Ranked[];
};

export type Project = {
  fingerprint: string;
  challenges: Challenge[];
  history: (Day & { volunteers: number | null })[];
  export: { created: number } | null;
  best: ListedGame | null;
  campaigns: Campaign[];
  records: PublishedGame[];
  published_loops: PublishedGame[];
};
