// The two ways to join.

import { searchButton } from "../browser-search.js";
import { el } from "../dom.js";
import { coordinatorUrl, siteUrl, unreachable } from "../parts/address.js";
import { contact } from "../parts/footer.js";
import { invitation, teamOption } from "../parts/invitation.js";
import { copyable } from "../parts/widgets.js";

const SYSTEMS = { windows: ["Windows", "PowerShell"], macos: ["macOS", "Terminal"], linux: ["Linux", "a terminal"] };

function likelySystem() {
  if (navigator.userAgent.includes("Windows")) return "windows";
  return navigator.userAgent.includes("Mac OS") ? "macos" : "linux";
}

function steps([first, ...others], system, team) {
  const tool = (way) => el("a", { href: way.docs }, way.tool);
  const withTool = (way, note) => [
    copyable(way.commands[system] + teamOption(team)),
    el("p", { class: "soft" }, "It needs ", tool(way), `, ${note}. If you have not got it, run this first, and then open a new window:`),
    copyable(way.get[system]),
  ];
  return [
    el("p", {}, `Paste this into ${SYSTEMS[system][1]}. It installs Beggar from this project, and starts searching.`),
    withTool(first, "which brings its own Python"),
    others.map((way) => el("details", {}, el("summary", {}, `Or with ${way.tool}`), withTool(way, "and Python 3.11 or later"))),
  ];
}

function installer(ways, team) {
  const panels = Object.keys(SYSTEMS).map((system) => el("div", { "data-system": system }, steps(ways, system, team)));
  const show = (system) => panels.forEach((panel) => (panel.hidden = panel.dataset.system !== system));
  const choices = Object.entries(SYSTEMS).map(([system, [name]]) =>
    el("label", {}, el("input", { type: "radio", name: "system", checked: system === likelySystem(), change: () => show(system) }), name));
  show(likelySystem());
  return [el("div", { class: "switcher", role: "radiogroup", "aria-label": "Your system" }, choices), panels];
}

function onYourComputer(project, team) {
  return el("section", { class: "card-box" },
    el("h2", {}, "On your computer"),
    el("p", {}, "The fastest way. Beggar runs in a terminal at the lowest priority, so other work comes first."),
    el("p", { class: "notice" }, el("strong", {}, "Joining runs the operator's code on your computer."),
      " It can do whatever you can, so join only if you trust whoever runs this project.",
      Boolean(project.contact) && [" They can be reached at ", contact(project.contact), "."]),
    project.install && installer(project.install, team),
    el("h3", {}, "If you already have Beggar"),
    copyable(`beggar join "${coordinatorUrl(project)}/#${project.fingerprint}"${teamOption(team)}`),
    el("p", { class: "soft" }, "The part after # is the fingerprint of this project's key. To either command you can add ",
      el("code", {}, `--name "Ann"${team ? "" : ' --team "Red Kites"'}`), "."));
}

function inThisBrowser(project) {
  const button = searchButton(project);
  return button && el("section", { class: "card-box" },
    el("h2", {}, "In this browser"),
    el("p", {}, "Nothing to install, on a phone too. It searches while this tab is open, and stops when you say."),
    button);
}

export const joinView = (project, { join: team }) => [
  el("h1", {}, "Join the search"),
  el("p", { class: "intro" }, "There is no account to make. You are credited with all the work you do and every game you find. A name and a team are optional, and public."),
  unreachable(project) ?? [invitation(team), inThisBrowser(project), onYourComputer(project, team)],
  project.export && [
    el("h2", {}, "Check this site"),
    el("p", {}, "This checks the snapshot's signature, and replays every game in it."),
    copyable(`beggar verify "${siteUrl()}" --fingerprint ${project.fingerprint}`),
  ],
];
