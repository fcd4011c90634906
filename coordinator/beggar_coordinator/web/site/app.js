// Choosing and drawing a view. All that it shows is in the URL's query, so any view can be linked to.

import { attachPanel } from "./browser-search.js";
import { loadProject } from "./data.js";
import { el } from "./dom.js";
import { navigate } from "./navigation.js";
import { FILTERS } from "./parts/filters.js";
import { footer } from "./parts/footer.js";
import { problem } from "./parts/widgets.js";
import { challengesView, challengeView } from "./views/challenges.js";
import { frontView } from "./views/front.js";
import { gameView } from "./views/game.js";
import { gamesView, loopsView } from "./views/games.js";
import { joinView } from "./views/join.js";
import { newsView } from "./views/news.js";
import { teamsView, volunteersView, volunteerView } from "./views/people.js";
import { progressView } from "./views/progress.js";
import { submitView } from "./views/submit.js";
import { teamView } from "./views/team.js";

const VIEWS = new Map(Object.entries({
  front: frontView, games: gamesView, loops: loopsView, game: gameView, volunteers: volunteersView, volunteer: volunteerView,
  teams: teamsView, progress: progressView, news: newsView, submit: submitView, join: joinView,
  team: teamView, challenges: challengesView, challenge: challengeView,
}));
const WITHOUT_FIGURES = new Set(["game", "submit", "join"]); // these need not wait for the server again
const FRONT_TITLE = document.title;
let project = null;

// Links from before there was a front page give the list's parameters and no view.
function viewName(query) {
  if (VIEWS.has(query.view)) return query.view;
  return [...FILTERS, "sort", "offset"].some((name) => name in query) ? "games" : "front";
}

async function draw(query) {
  const name = viewName(query);
  try {
    if (!(project && WITHOUT_FIGURES.has(name))) {
      const loaded = await loadProject();
      if (!project) attachPanel(loaded, document.querySelector("#search-panel"));
      if (!project || project.export?.created !== loaded.export?.created) document.querySelector("footer").replaceChildren(...footer(loaded));
      document.querySelector("#challenges").hidden = !loaded.challenges.length;
      project = loaded;
    }
    return el("div", { class: `view-${name}` }, await VIEWS.get(name)(project, query));
  } catch (error) {
    return el("div", {}, el("h1", {}, "This cannot be shown"), problem(error));
  }
}

function announce(query, content) {
  const name = viewName(query), brand = document.querySelector(".brand").textContent;
  document.title = name === "front" ? FRONT_TITLE : `${content.querySelector("h1").textContent} · ${brand}`;
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.search === `?view=${name}` ? "page" : null;
  }
}

navigate(draw, announce);
