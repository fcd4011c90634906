// The same questions are answered by the live API, or in an export from its files.

import { queryString } from "./dom.js";
import { caseless, select } from "./matching.js";
import { getJson, RequestError } from "./requests.js";

export const PAGE = 50;
const SLOW_SECONDS = 60; // for a whole list, or the replay of a submitted deal

export const loadProject = () => getJson("project.json");

// An export's lists are loaded once for each snapshot. A failure is not kept, so that it can be tried again.
const files = new Map();
function file(project, name) {
  const key = `${name} ${project.export.created}`;
  if (!files.has(key)) {
    files.set(key, getJson(`${name}.json`, { seconds: SLOW_SECONDS }));
    files.get(key).catch(() => files.delete(key));
  }
  return files.get(key);
}

export async function list(project, name, { sort, offset = 0, ...filters }) {
  if (!project.export) return getJson(`api/${name}${queryString({ ...filters, sort, offset, limit: PAGE })}`);
  const isWholeName = filters.team_part && select((await file(project, "teams")).map((team) => ({ team: team.name })), { team: filters.team_part }).length > 0;
  const rows = select(await file(project, name), isWholeName ? { ...filters, team: filters.team_part, team_part: null } : filters, sort);
  return { [name]: rows.slice(offset, offset + PAGE), more: rows.length > offset + PAGE, total: rows.length };
}

export async function volunteer(project, id) {
  if (!project.export) return getJson(`api/volunteers/${encodeURIComponent(id)}`);
  const found = (await file(project, "volunteers")).find((each) => each.id === id);
  if (!found) throw new RequestError("This snapshot does not list that volunteer", true);
  return found;
}

export async function team(project, name) {
  if (!project.export) return getJson(`api/team${queryString({ name })}`);
  const found = (await file(project, "teams")).find((each) => caseless(each.name) === caseless(name));
  if (!found) throw new RequestError("This snapshot does not list that team", true);
  return found;
}

export async function challenge(project, id) {
  if (!project.export) return getJson(`api/challenges/${encodeURIComponent(id)}`);
  const found = (await file(project, "challenges")).find((each) => String(each.id) === String(id));
  if (!found) throw new RequestError("This snapshot does not list that challenge", true);
  return found;
}

export function submit(project, submission) {
  const url = project.export ? `${project.url}/api/games` : "api/games";
  return getJson(url, { method: "POST", body: JSON.stringify(submission), seconds: SLOW_SECONDS });
}
