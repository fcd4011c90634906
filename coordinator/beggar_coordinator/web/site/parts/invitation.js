// A link's invitation to a team, which a stranger named and a visitor may paste into a terminal.

import { el } from "../dom.js";
import { teamLink } from "./listings.js";

// What sh, fish, PowerShell or cmd would act on within each kind of quotes, and what no terminal shows.
const QUOTES = [
  { quote: '"', unsafe: /["\u201c-\u201e\\%$`!\p{Cc}]/u },
  { quote: "'", unsafe: /['\u2018-\u201b"\\%&|<>^\p{Cc}]/u },
];

/**
 * The option that joins a team, the same in every shell. It is empty if the name cannot be quoted so.
 * @param {string | undefined} team
 */
export function teamOption(team) {
  const quote = team && QUOTES.find(({ unsafe }) => !unsafe.test(team))?.quote;
  return quote ? ` --team ${quote}${team}${quote}` : "";
}

/** @param {string | undefined} team */
export const invitation = (team) =>
  team
    ? el(
        "p",
        { class: "notice invitation" },
        "You are invited to team ",
        teamLink(team),
        teamOption(team)
          ? "."
          : ". A terminal would misread that name, so on a computer, type it in Beggar's settings.",
      )
    : null;
