// The project's speed, in words that say when it was true.

import { short } from "../format.js";

/**
 * One entry for `figures`. The speed is an hour's average, so it counts only the campaigns that are still being searched.
 * @param {import("../api.js").Project} project
 * @param {import("../api.js").Campaign[]} campaigns
 */
export function speedFigure(project, campaigns, what = "Deals") {
  const searched = campaigns.filter(({ searching }) => searching);
  const speed = searched.reduce((sum, campaign) => sum + campaign.credit_per_second, 0);
  const [busy, idle] = project.export
    ? ["in the hour before this snapshot", "at this snapshot"]
    : ["over the last hour", "just now"];
  return { [`${what} a second, ${searched.length ? busy : idle}`]: short(Math.round(speed)) };
}
