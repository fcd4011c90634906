// How the search is going.

import { growthChart, stepFinder, stepLink, tailChart } from "../charts/campaign.js";
import { fleetCharts } from "../charts/history.js";
import { el, link } from "../dom.js";
import { counted, duration, setupText, short, whole } from "../format.js";
import { credit, gameQuery, isStandard } from "../parts/listings.js";
import { publishedLoops, recordLadder } from "../parts/published.js";
import { speedFigure } from "../parts/speed.js";
import { badge, figures, table, time } from "../parts/widgets.js";

const stepTable = (milestones) =>
  el("details", {}, el("summary", {}, "Every step, as a table"),
    table("steps", [["Length", stepLink], ["Found by", stepFinder], ["When", (step) => time(step.found), "when"]], [...milestones].reverse()));

function campaignSection(project, campaign) {
  const hasRecord = isStandard(campaign), best = campaign.milestones.at(-1), now = project.export?.created ?? Date.now() / 1000;
  const wait = campaign.searching && campaign.seconds_to_record;
  return el("section", {},
    el("h2", { class: "setup" }, setupText(campaign), " ", badge(campaign.state)),
    figures({
      "Deals searched": short(campaign.deals_searched),
      ...speedFigure(project, [campaign]),
      "Our longest": best ? stepLink(best) : "None yet",
      ...(wait && { "Expected time to a record, at that speed": duration(wait) }),
    }),
    el("div", { class: "charts" }, best && (hasRecord || campaign.milestones.length > 1) && growthChart(campaign, hasRecord ? project.records : [], now), campaign.tail.length > 1 && tailChart(campaign)),
    campaign.milestones.length > 1 && stepTable(campaign.milestones));
}

function huntSection(project, campaign) {
  const longest = campaign.longest_cycle;
  return el("section", {},
    el("h2", { class: "setup" }, campaign.title, " ", badge(campaign.state)),
    figures({
      "Credit earned": short(campaign.credit),
      ...speedFigure(project, [campaign], "Credit"),
      "Loops built": link({ view: "loops", deck: campaign.deck, submitted: false, published: false, sort: "cycle" }, whole(campaign.loops)),
      "Longest cycle": longest ? link(gameQuery(longest), counted(longest.cycle_tricks, "trick")) : "None yet",
    }),
    longest && el("p", {}, "The longest: ", credit(longest)),
    el("p", { class: "soft" }, "Volunteers' computers change a few cards of known loops, and keep whatever still loops. ",
      "That earns about as much as playing random deals for the same time. A browser cannot take part."));
}

export function progressView(project) {
  const currentFirst = [...project.campaigns].sort((a, b) => (a.state === "retired") - (b.state === "retired"));
  return [
    el("h1", {}, "Progress"),
    el("p", { class: "intro" }, `${short(project.deals_searched)} deals searched by ${counted(project.volunteers, "volunteer")}`,
      project.export && [", up to ", time(project.export.created)], "."),
    currentFirst.map((campaign) => (campaign.kind === "loops" ? huntSection : campaignSection)(project, campaign)),
    project.history.length > 0 && [el("h2", {}, "Day by day"), el("div", { class: "charts" }, fleetCharts(project))],
    el("h2", {}, "Published records"),
    el("p", { class: "soft" }, "Each was the longest game known in its day. They are from Richard P. Mann's register."),
    recordLadder(project),
    el("h2", {}, "Published loops"),
    el("p", { class: "soft" }, "These games never end. Each comes back to an earlier position, and goes round that cycle for ever."),
    publishedLoops(project),
  ];
}
