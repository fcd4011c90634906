// The front page: what this is, how it is going, and how to join.

import { searchButton } from "../browser-search.js";
import { el, link, queryString, userText } from "../dom.js";
import { counted, duration, setupText, short, whole } from "../format.js";
import { card, cardRow } from "../parts/cards.js";
import { invitation } from "../parts/invitation.js";
import { credit, dealLink, gameQuery, gameTable, isStandard, recordName } from "../parts/listings.js";
import { player } from "../parts/player.js";
import { speedFigure } from "../parts/speed.js";
import { frontChallenge } from "../parts/standings.js";
import { statementOffer } from "../parts/statement.js";
import { timeAgo } from "../parts/times.js";
import { figures, time } from "../parts/widgets.js";
import { DEBT, play } from "../rules.js";
import { newsItems } from "./news.js";

const NEWS_SHOWN = 3;

const section = (title, more, ...content) => el("section", {}, el("div", { class: "heading" }, el("h2", {}, title), more), content);

function race(best, record, name) {
  const isComparable = !best || isStandard(best), most = Math.max(best?.cards ?? 0, record.cards);
  const lane = (id, title, game, by) => el("div", { id, class: "lane" },
    el("p", { class: "title" }, title),
    el("p", { class: "length" }, game ? link(gameQuery(game), el("strong", {}, whole(game.cards)), " cards") : el("strong", {}, "None yet")),
    isComparable && el("div", { class: "bar", style: { "--share": (game?.cards ?? 0) / most } }),
    el("p", { class: "by" }, by));
  return el("div", { class: "race" },
    lane("our-best", isComparable ? "Our best" : "Our best, in a variant", best, best ? [credit(best), !isComparable && ` (${setupText(best)})`] : "Find the first"),
    lane("world-record", name, record, record.finder));
}

function hero(project, best, record, team) {
  const shown = best ?? record;
  return el("section", { class: "hero on-felt" },
    el("div", { class: "pitch" },
      el("h1", {}, "Help to find the longest ever game of ", el("span", {}, "Beggar-My-Neighbour")),
      el("p", { class: "lede" }, "In this children's card game, the deal decides everything. Our volunteers lend their computers to play deal after deal, in search of a new world record."),
      race(best, record, recordName(project)),
      invitation(team),
      el("div", { class: "actions" }, searchButton(project), el("a", { class: "button", href: queryString({ view: "join", join: team }) }, "Join with your computer"))),
    el("figure", {},
      el("figcaption", {}, best ? "Our best, card by card" : `The ${recordName(project)}, card by card`, link(gameQuery(shown), "Full replay")),
      player(play(shown.deal, shown.rules ?? "classic"), { isBrief: true })));
}

const recordSetHere = (game) => el("section", { id: "record-set-here", class: "card-box" },
  el("h2", {}, `A new world record: ${counted(game.cards, "card")}`),
  el("p", {}, dealLink(game)), el("p", {}, !game.submitted && "Found by ", credit(game), " ", time(game.found)), statementOffer(game.statement));

function totals(project) {
  return figures({
    "Deals searched": short(project.deals_searched),
    ...speedFigure(project, project.campaigns.filter(({ kind }) => kind !== "loops")),
    Volunteers: whole(project.volunteers),
  });
}

function theGame(record, name) {
  const demands = Object.entries(DEBT).filter(([, debt]) => debt)
    .map(([face, debt]) => el("li", {}, card(face), `pay ${debt}`));
  const [first, second] = record.deal.split("/");
  return el("div", { class: "columns" },
    section("The game", null,
      el("p", {}, "Two players share the deck and take turns to lay their top card. A court card makes the other player pay:"),
      el("ul", { class: "demands" }, demands),
      el("p", {}, "Turn up a court card while paying, and the debt changes sides. Pay in full, and your opponent takes the pile. Whoever runs out of cards loses."),
      el("p", {}, "Nobody ever makes a choice, so a deal is a whole game. Most end within a few hundred cards, and a very few ",
        link({ view: "loops" }, "never end"), ".")),
    section("How to read a deal", null,
      el("p", {}, `This is the ${name}:`),
      el("div", { class: "felt on-felt" }, dealLink(record),
        [["Seat 1, who leads", first], ["Seat 2", second]].map(([name, hand]) => el("div", {}, el("p", { class: "label" }, name), cardRow(hand, "hand")))),
      el("p", {}, "A slash parts the hands, and each has its top card on the left. Suits do not matter, and every card from 2 to 10 is a dash. ",
        `This one runs for ${counted(record.cards, "card")}, in ${counted(record.tricks, "trick")}: at a card a second, about ${duration(record.cards)}.`)));
}

export function frontView(project, query) {
  const { best } = project, record = project.records.at(-1);
  return [
    hero(project, best, record, query.join),
    totals(project),
    frontChallenge(project),
    project.world_records?.length > 0 && recordSetHere(project.world_records[0]),
    Boolean(project.description) && section(["About ", userText(project.name || "this project")], null, el("p", { class: "prose" }, userText(project.description))),
    theGame(record, recordName(project)),
    project.latest?.length > 0 && section("Found lately", link({ view: "games" }, "The longest games"), gameTable(project, project.latest, null, timeAgo)),
    project.latest_loops?.length > 0 && section("The latest loops", link({ view: "loops" }, "All that never end"), gameTable(project, project.latest_loops, null, timeAgo)),
    project.news?.length > 0 && section("News", link({ view: "news" }, "All news"), el("div", { class: "news-row" }, newsItems(project.news.slice(0, NEWS_SHOWN), "h3"))),
  ];
}
