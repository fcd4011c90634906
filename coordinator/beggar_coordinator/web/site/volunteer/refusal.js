// Why this browser cannot search, as one sentence for the visitor. Trying again at once would not help.
export class Refusal extends Error {}

// One that installing Beggar would get round.
export class Lack extends Refusal {}
