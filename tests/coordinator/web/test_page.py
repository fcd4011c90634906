"""The page in real Chromium: live and exported, on a desktop and on a phone."""

import csv
import json
import re
import shutil
from html import escape
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from beggar.game import trace
from beggar.game.cards import read_deal, write_deal
from beggar.game.records import LOOPS, RECORDS, REGISTER, WORLD_RECORD
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.protocol.keys import Key
from beggar.protocol.statements import read_signed
from beggar_coordinator.reports.scoreboard import project_json
from beggar_coordinator.store import campaigns
from beggar_coordinator.store.games import keep_finished
from support.known import CASELLA, LOOPY, ZANOTTO
from support.processes import COORDINATOR, PATIENCE, Coordinator, Processes, eventually, run
from support.project import Project
from support.site import NAMES, TEAMS, WIDE_NAME, add_crowd, call, spoilt_labels, static_host

DESKTOP, PHONE = {"width": 1280, "height": 640}, {"width": 360, "height": 640}
SHORTER, LONGER = RECORDS[3], RECORDS[5]  # of one family
NAME, ABOUT, CONTACT = f'<b>"{WIDE_NAME}', "<script>We look</script>\nfor long games.", "us@example.org"
NEWS = f"<b>{WIDE_NAME}"
STROKED = "Łukasz O\u2019Brien\u2013Sø"
LISTS = re.compile(r"/(api/games\?|games\.json)")


class Sites(NamedTuple):
    coordinator: Coordinator
    folder: Path
    live: str
    export: str

    def api(self, route):
        return call(f"{self.live}api/{route}")[1]


@pytest.fixture(scope="module")
def sites(populated_home, tmp_path_factory):
    """Tests submit only what is already listed, so the live site and its export stay alike."""
    processes = Processes(folder := tmp_path_factory.mktemp("sites"))
    add_crowd(home := shutil.copytree(populated_home, folder / "coordinator"))
    try:
        coordinator = processes.coordinator(
            "--submissions-per-minute", 6000, "--name", NAME, "--description", ABOUT, "--contact", CONTACT
        )
        coordinator.command("news", "add", NEWS, "--body", ABOUT)
        unpublished = write_deal(deal_of(Setup(), 0))
        sent = {WORLD_RECORD.deal: "Ann", SHORTER.deal: WIDE_NAME, unpublished: "Zoë Day", CASELLA: "Cy"}
        sent |= {LOOPS[2].deal: STROKED, LOOPS[3].deal: "Cy"}
        for deal, name in sent.items():
            assert call(f"{coordinator.url}/api/games", {"deal": deal, "name": name})[1]["listing"]
        assert run("export", folder / "site", "--home", home, program=COORDINATOR).returncode == 0
        with static_host(folder / "site") as exported:
            yield Sites(coordinator, folder / "site", f"{coordinator.url}/", exported)
    finally:
        processes.kill_all()


@pytest.fixture(scope="module")
def shared_page(chromium):
    """Its games stay still, to spare the processor."""
    context = chromium.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE * 1000)
    page = context.new_page()
    page.problems = []
    page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("dialog", lambda dialog: page.problems.append(dialog.message))
    page.on(
        "request",
        lambda sent: (
            sent.url.startswith("http") and "//127.0.0.1:" not in sent.url and page.problems.append(sent.url)
        ),
    )
    return page


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size(DESKTOP)
    yield shared_page
    shared_page.unroute_all(behavior="ignoreErrors")
    shared_page.emulate_media(reduced_motion="reduce")
    problems, shared_page.problems[:] = list(shared_page.problems), []
    # The browser logs each request that a test has had refused or dropped.
    assert [
        each for each in problems if not re.search(r"status of (400|429|502)|net::ERR_FAILED", each)
    ] == []


def pytest_generate_tests(metafunc):
    """A test sees both sites and both sizes, and with `--full` every pairing of them."""
    if "site" in metafunc.fixturenames:
        more = ["live-phone", "export-desktop"] if metafunc.config.getoption("--full") else []
        metafunc.parametrize("site", ["live-desktop", "export-phone", *more], indirect=True)


@pytest.fixture
def site(request, page, sites):
    kind, size = request.param.split("-")
    page.set_viewport_size(PHONE if size == "phone" else DESKTOP)
    return getattr(sites, kind)


def visit(page, name, heading=None):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text(heading or name)


def follow(page, query):
    """As a link on the page would, which is much cheaper than loading it again."""
    script = """(href) => {
        const link = document.body.appendChild(Object.assign(document.createElement("a"), {href}));
        link.click();
        link.remove();
    }"""
    page.evaluate(script, f"?{query}")
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")


def shows(page, games):
    assert games
    expect(page.locator("a.deal")).to_have_text([game["deal"] for game in games])


def submit(page, deal):
    page.get_by_label("Deal").fill(deal)
    page.get_by_label("Deal").press("Enter")
    return page.get_by_role("status")


def test_the_first_screen_makes_the_case(page, sites, site):
    project = sites.api("project")
    best = project["campaigns"][0]["best"]
    html = page.goto(f"{site}?from=a-newsletter#{project['fingerprint']}").text()
    assert f'<meta property="og:title" content="{escape(NAME)}: the hunt' in html
    assert '<meta property="og:description" content="&lt;script&gt;We look' in html
    for shown, words in (
        (page.locator("h1"), "Beggar-My-Neighbour"),
        (page.locator(".lede"), "volunteers"),
        (page.locator("#our-best"), re.compile(f"{best['cards']:,} cards.*{re.escape(best['name'])}")),
        (page.locator("#world-record"), re.compile("8,344 cards.*Nessler 2022")),
        (page.locator(".actions"), re.compile("Search in this browser.*Join")),
    ):
        expect(shown).to_contain_text(words)
        expect(shown).to_be_in_viewport(ratio=1)
    expect(page.locator(".hero .hand").first).to_have_attribute("aria-label", best["deal"].split("/")[0])
    newest = sorted(sites.api("games?submitted=false&limit=1000")["games"], key=lambda game: -game["found"])
    newest[5:] = sites.api("games?status=loop&submitted=false&sort=found&limit=3")["games"]
    expect(page.locator("tbody a.deal")).to_have_text([game["deal"] for game in newest])
    expect(page.locator(".brand")).to_have_text(NAME)
    expect(page.locator(".prose")).to_have_text([ABOUT, ABOUT])
    expect(page.locator("article h3")).to_have_text(NEWS)
    expect(page.locator("footer").get_by_role("link", name=CONTACT)).to_have_attribute(
        "href", f"mailto:{CONTACT}"
    )
    feed = page.request.get(page.get_by_role("link", name="Atom feed").evaluate("(link) => link.href")).text()
    assert f"<title>{escape(NEWS)}</title>" in feed and best["deal"] in feed

    page.get_by_role("link", name="Join with your computer").click()
    expect(page.locator(".notice")).to_contain_text("runs the operator's code")
    uv, pipx = project["install"]
    for system in ("Windows", "macOS", "Linux"):
        page.get_by_role("radio", name=system).check()
        expect(page.locator("pre:visible").first).to_have_text(uv["commands"][system.lower()])
    page.locator("summary:visible").click()
    page.locator("details[open]").get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == pipx["commands"]["linux"]
    expect(page.locator("main")).to_contain_text(f'beggar join "{sites.coordinator.join_url}"')


def test_who_found_it(page, sites, site):
    page.goto(f"{site}?view=games")
    record = page.locator("tbody tr").first.locator(".credit")
    expect(record).to_have_text("Nessler 2022 published submitted by Ann (name unverified)")
    own = sites.api("games?submitted=false")["games"]
    best = next(game for game in own if (game["rules"], game["deck"]) == ("classic", "standard"))
    expect(page.locator("tr", has_text="project best").first).to_contain_text(best["deal"])
    page.get_by_role("link", name="Volunteers' finds").click()
    shows(page, own)
    page.get_by_role("link", name="Submitted").click()
    expect(page.locator("td.credit").last).to_have_text("submitted by Zoë Day (name unverified)")

    visit(page, "Loops", "never end")
    expect(page.locator("tr", has_text="440 cards").locator(".credit")).to_contain_text(
        "Casella and others 2024 published submitted by Cy"
    )

    visit(page, "Submit")
    answer = submit(page, SHORTER.deal.replace("-", "."))
    expect(answer).to_contain_text("A longer game of its family, with 7,225 cards")
    assert ("until the next one" in answer.inner_text()) == (site == sites.export)
    with page.expect_download() as download:
        answer.get_by_role("link", name="signed, dated statement").click()
    assert read_signed(Path(download.value.path()).read_text(encoding="utf-8")).game["deal"] == SHORTER.deal
    answer.locator("a.deal").last.click()
    expect(page.locator("h1")).to_have_text("7,225 cards in 1,016 tricks")
    expect(page.locator("main")).to_contain_text(f"Published by {LONGER.finder}")


def test_a_record_set_here_leads_the_front_page_with_its_statement(page, sites, monkeypatch):
    monkeypatch.setattr("beggar.game.records.WORLD_RECORD", RECORDS[0])
    project = Project()
    finder, game = project.join(name="Ann").volunteer, play(read_deal(LONGER.deal))
    keep_finished(project.store, campaigns.get(project.store, 1), finder, [game], project.now)
    shown = project_json(project.store, Key(), project.now)
    page.route("**/project.json", lambda route: route.fulfill(json=shown))
    page.goto(sites.live)
    expect(page.locator("#world-record")).to_contain_text("published record")
    expect(page.locator("#record-set-here")).to_contain_text(re.compile("world record: 7,225 cards.*Ann"))
    page.locator("#record-set-here a.deal").click()
    expect(page.locator("#place")).to_contain_text("of 7,225")
    expect(page.get_by_role("link", name="the register")).to_have_attribute("href", REGISTER)


def test_finding_yourself(page, sites, site):
    page.goto(f"{site}?volunteer=ann+&rules=classic")
    games = sites.api("games?rules=classic&limit=1000")["games"]
    shows(page, [game for game in games if "ann" in f"{game['name']} {game['published']}".lower()][:50])
    page.get_by_label("Volunteer or submitter").fill("zoe")
    page.keyboard.press("Enter")
    shows(page, [game for game in games if game["name"] == "Zoë Day"])

    visit(page, "Volunteers")
    bob, unnamed = sites.api("volunteers?offset=50")["volunteers"][-2:]
    shown = f"volunteer {unnamed['id'][:8]}"
    for typed, name in (
        (shown, shown),
        (bob["id"], "Bob Müller"),
        (unnamed["id"][:8], shown),
        (" MULL", "Bob Müller"),
    ):
        page.get_by_role("searchbox").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("td.name")).to_have_text([name])
        expect(page.locator("td.place")).to_have_text(["57"])
    page.get_by_role("link", name="Bob Müller").click()
    expect(page.locator("dd").first).to_have_text("57 of 58")
    visit(page, "Teams")
    page.get_by_role("searchbox").fill("kites")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_text([re.compile("^4Red Kites2 members14")])
    follow(page, "view=volunteers&team=RED+kites&sort=recent")
    expect(page.locator("td.place")).to_have_text(["57", "57"])


def test_searching_and_sorting_the_lists(page, sites, site):
    page.goto(f"{site}?view=games")
    games, loops = (sites.api(f"games?limit=1000&status={each}")["games"] for each in ("finished", "loop"))
    expect(page.locator(".extent")).to_have_text(f"1 to 50 of {len(games)} games")
    in_kings = [game for game in games if game["team"] == "Kings"]
    for query, wanted in (
        ("volunteer=nessler+2022", games[:1]),
        ("view=loops&volunteer=casella", [loop for loop in loops if loop["cycle_cards"] == 440]),
        ("view=loops&volunteer=lukasz+o'brien-so", [loop for loop in loops if loop["name"] == STROKED]),
        ("view=loops&published=false", [loop for loop in loops if not loop["published"]]),
        ("view=loops&sort=cycle", sorted(loops, key=lambda loop: -loop["cycle_tricks"])),
        ("team=ING&rules=classic&min_cards=5&since=2025-01-01", in_kings),
    ):
        follow(page, query)
        shows(page, wanted[:50])
        expect(page.locator(".extent")).to_contain_text(re.compile(rf"\b{len(wanted)} (game|loop)"))
        expect(page.locator("tbody td.cards").first).to_be_in_viewport()
    follow(page, "view=loops&volunteer=casella")
    expect(page.locator(".deal-cell").last).to_contain_text("a cycle of 62 tricks, 440 cards")
    follow(page, "view=volunteers&name=kite")
    expect(page.locator(".extent")).to_have_text("2 volunteers")
    visit(page, "Teams")
    expect(page.locator(".extent")).to_have_text("4 teams")
    visit(page, "News")


@pytest.mark.parametrize(
    ("view", "label"), [("games&volunteer", "Volunteer or"), ("volunteers&name", "A name")]
)
def test_enter_keeps_the_caret_and_back_shows_the_filter_of_its_rows(page, sites, view, label):
    page.goto(f"{sites.live}?view={view}=ann")
    box = page.get_by_label(label)
    box.fill("nbody")
    for key in ("Home", "ArrowRight", "Enter"):
        box.press(key)
    expect(page.locator(".empty")).to_be_visible()
    page.keyboard.type("o")
    expect(box).to_have_value("nobody")
    page.go_back()
    expect(page.locator("tbody tr").first).to_contain_text("Ann")
    expect(box).to_have_value("ann")


def test_the_figures_say_only_what_is_so(page, sites):
    shown = sites.api("project")
    standard, knockout, _ = shown["campaigns"]
    shown |= {"deals_searched": str(3 * 10**15), "latest": [knockout["best"], standard["best"]]}
    standard |= {"credit_per_second": 999_960, "seconds_to_record": 3 * 86_400}
    knockout["best"]["published"] = "Long 2026"
    page.route("**/project.json", lambda route: route.fulfill(json=shown))
    page.goto(sites.live)
    expect(page.locator("td.credit").first).to_have_text("Ann runs into a game published by Long 2026")
    figures = page.locator("main .figures div")
    expect(figures).to_contain_text(["Deals searched3 quadrillion", "Deals a second, just now0"])
    expect(page.locator("tr", has_text="project best").locator("a.deal")).to_have_text(
        [standard["best"]["deal"]]
    )
    standard["searching"] = True
    visit(page, "Progress")
    expect(figures).to_contain_text(["Deals a second, over the last hour1 million", "3 days"])


def test_no_label_of_a_chart_is_crossed_or_cut(page, site):
    page.goto(f"{site}?view=progress")
    expect(page.locator(".chart tspan").first).to_have_text("8,344")
    expect(page.locator(".chart text", has_text="1 in 1 million")).to_have_count(1)
    assert spoilt_labels(page) == []
    expect(page.locator(".ladder li").first).to_have_text("Nessler 20228,344 cards")
    assert "---" not in page.inner_text(".published") + page.inner_text(".ladder")


def test_keeping_your_place(page, site):
    page.goto(f"{site}?view=submit")
    answer = submit(page, WORLD_RECORD.deal)
    expect(answer).to_contain_text("8,344 cards")
    visit(page, "Games", "Longest games")
    (link := page.locator("a.deal").nth(30)).focus()
    scrolled = page.evaluate("scrollY")
    assert scrolled > 0
    page.keyboard.press("Enter")
    expect(page.locator("#place")).to_be_visible()
    page.go_back()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == scrolled
    page.go_back()
    expect(answer).to_contain_text("8,344 cards")
    page.get_by_label("Your name").fill("Half typed")
    statement = answer.get_by_role("link", name="dated statement")
    signed = statement.get_attribute("href")
    page.reload()
    expect(answer).to_contain_text("8,344 cards")
    expect(statement).to_have_attribute("href", signed)
    expect(page.get_by_label("Your name")).to_have_value("Half typed")
    expect(page.get_by_label("Deal")).to_have_value(WORLD_RECORD.deal)

    follow(page, "min_cards=lots&since=2025-02-30&rules=poker&team=Kings&sort=height&offset=-3")
    expect(page.get_by_role("alert")).to_contain_text(["whole number", "a date", "Choose from the list"])
    for label, value in (("Least cards", "lots"), ("From", "2025-02-30"), ("Team", "Kings")):
        expect(page.get_by_label(label)).to_have_value(value)
    for lost in (1, 12, 26):
        follow(page, f"view=game&deal={WORLD_RECORD.deal[:-lost]}")
        expect(page.locator("main")).to_contain_text("cut short")
        expect(page.locator("#place")).to_have_count(0)
    follow(page, "view=game&deal=J--/-Q-")
    page.get_by_role("link", name="Play it as it stands").click()
    expect(page.locator("h1")).to_contain_text(f"{play(read_deal('J--/-Q-')).cards} cards")


def test_a_slow_or_absent_server(page, site):
    held = []
    page.goto(f"{site}?view=submit")
    expect(submit(page, "2 4/3")).to_contain_text("Not accepted. The deal could be QA/K (read as debts)")
    assert not re.search("--[a-z]", page.inner_text("[role=status]"))
    page.route("**/api/games", lambda route: route.abort(), times=1)
    expect(submit(page, SHORTER.deal)).to_have_text(
        re.compile("^The project's server cannot be reached.*no verdict")
    )
    page.route("**/api/games", lambda route: held.append(route), times=1)
    expect(submit(page, SHORTER.deal)).to_have_text("Replaying…")
    expect(submit(page, WORLD_RECORD.deal)).to_contain_text("8,344")
    with page.expect_request_finished(lambda request: request.method == "POST"):
        held.pop().continue_()
    page.evaluate("fetch('project.json').then((response) => response.text())")  # time to act on it
    assert "8,344" in page.inner_text("[role=status]")

    page.route(LISTS, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), times=1)
    visit(page, "Games", "Longest games")
    expect(page.get_by_role("alert")).to_contain_text("not working just now")
    page.route(LISTS, lambda route: held.append(route), times=1)
    with page.expect_request(LISTS):
        page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("Loading…")).to_be_in_viewport()
    visit(page, "Teams")
    with page.expect_request_finished(lambda request: LISTS.search(request.url)):
        held.pop().continue_()
    page.evaluate("fetch('project.json').then((response) => response.text())")
    assert page.inner_text("h1") == "Teams"
    visit(page, "Games", "Longest games")
    expect(page.locator("tbody tr")).to_have_count(50)


def test_a_request_that_hangs_is_given_up(chromium, sites):
    with chromium.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.clock.install()
        page.route("**/project.json", lambda _: None, times=1)
        with page.expect_request("**/project.json"):
            page.goto(sites.live)
        expect(page.get_by_text("Loading…")).to_be_visible()
        page.clock.fast_forward(15_000)
        expect(page.get_by_role("alert")).to_contain_text("did not answer in 15 seconds")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#world-record")).to_be_visible()


@pytest.mark.parametrize("kind", ["live", "export"])
def test_every_view_fits_a_phone_and_keeps_names_as_text(page, sites, kind):
    page.set_viewport_size(PHONE)
    page.goto(getattr(sites, kind))
    expect(page.locator("#world-record")).to_be_visible()
    wide, hostile = (
        sites.api(f"volunteers?name={name}")["volunteers"][0]["id"] for name in ("WWW", "script")
    )
    views = (
        "",
        "games&team=Kings",
        "games",
        "loops",
        "teams",
        "progress",
        "submit",
        "join",
        "news",
        "challenges",
    )
    for view in (
        *views,
        f"volunteer&id={wide}",
        f"volunteer&id={hostile}",
        f"volunteers&team={WIDE_NAME}",
        f"team&name={WIDE_NAME}",
        f"team&name={TEAMS[0]}",
        f"join&join={TEAMS[0]}",
        "volunteers",
    ):
        follow(page, f"view={view}")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view
        assert not re.search(r"NaN|undefined|null|false|\[object|cannot be shown", page.inner_text("main")), (
            view
        )
        assert page.locator("main script, main b").count() == 0
    expect(page.locator("td.name")).to_contain_text(NAMES[::-1])
    team = page.get_by_role("link", name=TEAMS[0]).first
    assert team.evaluate("(link) => link.getClientRects().length") == 1

    for setup in (Setup(), Setup("knockout", 8)):
        follow(page, f"view=game&rules={setup.rules}&deal={write_deal(deal_of(setup, 1))}")
        for part in (
            page.locator(".pile"),
            page.get_by_role("button", name="Step"),
            page.get_by_label("Speed"),
        ):
            expect(part).to_be_in_viewport(ratio=1)
        widths = """(box) => [
            box.offsetWidth, (box.style.flex = "none", box.style.width = "max-content", box.offsetWidth)
        ]"""
        given, needed = page.get_by_label("Speed").evaluate(widths)
        assert given >= needed


def test_reading_the_data(page, sites, site):
    first, *_, last = sites.api("project")["campaigns"][0]["milestones"]
    page.goto(f"{site}?view=progress")
    chart = page.locator("figure").first
    expect(chart.locator(".readout")).to_contain_text(f"{last['cards']:,} cards by {last['name']}")
    chart.locator("svg").press("Home")
    expect(chart.locator(".readout")).to_have_text(
        f"{first['cards']:,} cards by {NAMES[0]}, 2025-06-15 15:06 UTC"
    )
    visit(page, "Games", "Longest games")
    assert all(text.endswith(" UTC") for text in page.locator("td.when").all_inner_texts() or [""])
    listed = sum(len(sites.api(f"games?limit=1000&status={each}")["games"]) for each in ("finished", "loop"))
    files = {}
    for name in ("games.csv", "games.json"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        files[name] = Path(download.value.path()).read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(files["games.csv"].splitlines()))
    assert len(rows) == len(json.loads(files["games.json"])) == listed > 50
    assert min((row["found"], row["found_utc"]) for row in rows) == ("1750000000.0", "2025-06-15 15:06:40")
    visit(page, "Submit")
    assert "monospace" in page.get_by_label("Deal").evaluate("(box) => getComputedStyle(box).fontFamily")


def test_submit_reads_the_sites_own_link_and_says_when_no_campaign_takes_deals(page, sites):
    page.goto(f"{sites.live}?view=games")
    link = page.locator("a.deal").first.evaluate("(link) => link.href")
    visit(page, "Submit")
    expect(submit(page, link)).to_contain_text("8,344 cards")

    page.route("**/project.json*", lambda route: route.fulfill(json=route.fetch().json() | {"campaigns": []}))
    page.goto(f"{sites.live}?view=submit")
    expect(page.locator("main")).to_contain_text("No campaign takes submitted deals")


def test_an_export_explains_itself_as_a_file_or_with_no_public_address(page, sites):
    page.goto((sites.folder / "index.html").as_uri())
    expect(page.get_by_role("heading")).to_have_text("This site needs a web server")
    expect(page.get_by_text("Loading…")).to_have_count(0)

    def from_the_folder(route):
        route.fulfill(path=sites.folder / (re.sub(r".*example/|\?.*", "", route.request.url) or "index.html"))

    page.route("http://beggar.example/**", from_the_folder)
    page.goto("http://beggar.example/?view=join")
    expect(page.locator(".notice")).to_contain_text("no public address")
    assert "127.0.0.1" not in page.inner_text("main")
    page.problems[:] = [each for each in page.problems if not each.startswith("http://beggar.example/")]


@pytest.mark.parametrize("kind", ["live", "export"])
def test_released_links_filter_sort_and_page(page, sites, kind):
    def shows_list(query):
        shows(page, sites.api(f"games?{query}")["games"])

    page.goto(f"{getattr(sites, kind)}?offset=50")
    shows_list("offset=50")
    page.get_by_role("link", name="Tricks").press("Enter")
    shows_list("sort=tricks")
    expect(page.get_by_role("link", name="Tricks")).to_be_focused()
    page.get_by_text("Filter").click()
    page.get_by_label("Least cards").fill("1,900")
    page.get_by_label("Deck").select_option("standard")
    page.get_by_label("From").fill("2025-06-17")
    page.get_by_label("Until").fill("2025-06-18")
    page.get_by_label("Team").fill("kings")
    page.keyboard.press("Enter")
    shows_list("sort=tricks&team=Kings&min_cards=1900&since=2025-06-17")
    for query in (
        "volunteer=Ann&rules=knockout&players=3",
        "since=1750050000&until=2025-06-17T15:06:40",
        "sort=found&offset=50",
    ):
        follow(page, query)
        shows_list(query)
    visit(page, "Loops", "never end")
    shows_list("status=loop")


def test_an_empty_project_and_a_replay(page, coordinator):
    assert '<meta property="og:description" content="Volunteers lend' in page.goto(coordinator.url).text()
    expect(page.locator("#our-best")).to_contain_text("None yet")
    for view in ("", "games", "volunteers", "teams", "progress"):
        follow(page, f"view={view}")
        assert not re.search("NaN|undefined|null|cannot be shown", page.inner_text("main")), view
    page.emulate_media(reduced_motion="no-preference")
    follow(page, f"view=game&deal={RECORDS[0].deal}&rules=classic")
    expect(page.locator("h1")).to_have_text("4,791 cards in 670 tricks")
    expect(page.locator("#place")).not_to_contain_text("Card 0 ")
    page.get_by_role("slider").press("Home")
    page.get_by_role("button", name="Step").click(click_count=3)
    expect(page.locator("#place")).to_have_text("Card 3 of 4,791, trick 1")
    expect(page.locator(".pile .card")).to_have_count(3)
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".next")).to_have_text("Seat 1 owes 1 card")
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".next")).to_have_text("Seat 2 takes the pile")


def test_the_replay_agrees_with_the_reference_player_card_by_card(page, sites):
    page.goto(f"{sites.live}?view=game&deal={CASELLA}")
    expect(page.locator("main")).to_contain_text("its last 440 cards for ever, a cycle of 62 tricks")
    deals = [
        (deal, rules) for deal in (CASELLA, ZANOTTO, RECORDS[1].deal) for rules in ("classic", "knockout")
    ]
    for setup in (Setup(), LOOPY, *(Setup("knockout", players) for players in range(2, 9))):
        deals += [(write_deal(deal_of(setup, seed)), setup.rules) for seed in range(6)]
    script = """async ([deal, rules]) => {
        const game = (await import("./rules.js")).play(deal, rules);
        const moments = game.moments.map((at) => `${at.hands.join("/")} ${at.pile} ${at.trick}`).join();
        return [game.cards, game.tricks, game.winner, game.cycleCards, game.cycleTricks ?? 0, moments];
    }"""
    for deal, rules in deals:
        game = play(read_deal(deal), rules)
        moments = ",".join(
            f"{write_deal(each.hands)} {each.pile} {each.trick}" for each in trace.moments(game)
        )
        assert page.evaluate(script, [deal, rules]) == [
            game.cards,
            game.tricks,
            game.winner,
            game.cycle_cards,
            game.cycle_tricks,
            moments,
        ]


def test_a_loop_campaign_has_its_own_figures_which_lead_to_its_finders(processes, page):
    coordinator = processes.coordinator()
    assert coordinator.url
    coordinator.command("campaign", "add", "--kind", "loops")
    coordinator.command("campaign", "pause", 1)
    client = processes.client(coordinator.url, "Lou")
    client.says("You built")
    assert client.stop() == 0
    eventually(lambda: not coordinator.sql("SELECT 1 FROM inbox"))
    listed = call(f"{coordinator.url}/api/games?status=loop&limit=1000")[1]["games"]
    loops = sum(not loop["published"] for loop in listed)
    page.goto(f"{coordinator.url}/?view=progress")
    page.locator("section", has_text="loop hunt").get_by_role("link", name=str(loops), exact=True).click()
    expect(page.locator("table.games").get_by_role("link", name="Lou")).to_have_count(loops)
