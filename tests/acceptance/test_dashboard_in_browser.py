"""The dashboard, as an artist uses it. GALLEY_SCREENSHOTS names a folder for a picture of each test's end."""

import io
import os
import re
import unittest
from pathlib import Path

from browser import CHROMIUM, DRIVER, chromium
from dashboard import HOSTILE_NAMES, DashboardTest
from PIL import Image, ImageStat
from project import SAMPLE_GAME, Project


def setUpModule():
    if not (CHROMIUM and DRIVER):
        raise unittest.SkipTest("chromium or chromedriver is not on PATH")


class InBrowser(DashboardTest):
    @classmethod
    def setUpClass(cls):
        cls.page = cls.enterClassContext(chromium())

    def open(self, project):
        self.project = project
        self.ui = self.serve(project)
        self.page.open(self.ui.url)
        self.page.run("window.isSamePage = true")

    def tearDown(self):
        if folder := os.environ.get("GALLEY_SCREENSHOTS"):
            (Path(folder) / f"{self._testMethodName}.png").write_bytes(self.page.screenshot())
        is_same_page = self.page.run("return window.isSamePage")
        loaded = self.page.run("return performance.getEntriesByType('resource').map((entry) => entry.name)")
        self.page.open("about:blank")
        self.assertEqual(self.page.errors(), [])
        self.assertTrue(is_same_page, "the page was reloaded")
        self.assertEqual([url for url in loaded if not url.startswith(self.ui.url)], [])

    def search(self, text):
        self.page.run("document.activeElement.blur()")
        self.page.press("/", *text)

    def expect_pictures(self, selector, count):
        self.page.until(lambda: self.page.run(
            "return [...document.querySelectorAll(arguments[0])].filter((image) => image.naturalWidth > 0).length",
            selector), lambda loaded: loaded >= count)

    def test_breaking_a_file_shows_its_error_and_mending_it_clears_the_error(self):
        self.open(self.copy_of(SAMPLE_GAME))
        self.page.expect("#status-title", "Up to date")
        good = (self.project / "foliage/grass.png").read_bytes()
        self.project.write("foliage/grass.png", "not a picture")
        card = self.page.expect("#problems .card", "grass.png")
        message = self.project.json("status", code=1)["diagnostics"][0]["message"]
        self.assertIn(message.lower(), card.lower())
        self.page.expect("#status-title", "1 file needs attention")
        self.assertTrue(self.page.run("return document.title").startswith("(1)"))

        self.page.click("#problems .reimport")
        self.page.until(lambda: self.project.json("why", "foliage/grass.png")["reasons"], lambda why: "someone asked for it" in why)

        (self.project / "foliage/grass.png").write_bytes(good)
        self.page.expect_none("#problems .card")
        self.page.expect("#status-title", "Up to date")

    def test_a_warning_shows_until_the_missing_texture_arrives(self):
        self.open(self.sample_art())
        (self.project / "props/wood_normal.png").unlink()
        self.page.expect("#problems .card[data-severity=warning]", "wood_normal.png")
        self.project.paint("props/wood_normal.png", (128, 128, 255))
        self.page.expect_none("#problems .card")

    def test_a_texture_is_found_compared_and_followed_by_keyboard(self):
        self.open(self.sample_art())
        self.search("wood_")
        self.page.until(lambda: sorted(self.page.texts(".tile .name")), lambda names: names == ["wood_albedo.png", "wood_normal.png"])
        self.expect_pictures(".tile img", 2)
        self.page.press("Enter", "Enter")
        self.page.expect("#details h2", "wood_albedo.png")
        self.assertRegex(self.page.expect("#details .score", "PSNR"), r"PSNR \d\d\.\d dB")
        self.expect_pictures("#details .pane img", 2)
        self.page.expect("[data-section='Why it last cooked']", "It is new")
        self.page.expect("[data-section=Settings]", "formatbc7")
        self.page.press("Right")
        self.page.expect("#details h2", "wood_normal.png")

        self.page.click("#details .comparison .action")
        self.page.press("+", "+")
        self.assertEqual(self.page.run("return [...document.querySelectorAll('#closeup img')].map((image) => image.style.transform)"),
                         ["translate(0%, 0%) scale(2.25)"] * 2)
        self.page.press("Escape")
        self.page.click("[data-section='Used by'] .row")
        self.page.expect("[data-section=Uses]", "wood_albedo.png")
        self.page.press("Escape")
        self.page.expect_none("#details")

    def test_the_details_of_every_asset_can_be_shown(self):
        self.open(self.copy_of(SAMPLE_GAME))
        for asset in self.project.json("list"):
            if asset["source"]:
                self.page.run("location.hash = new URLSearchParams(arguments[0])", {key: asset[key] for key in ("source", "id")})
                self.page.expect("#details .code", asset["id"])

    def test_a_search_explains_a_file_that_did_not_show_up(self):
        self.open(self.sample_art())
        self.search("rock")
        self.page.expect("#no-assets", "No file of that name")
        self.project.write("props/rock.max", "anything")
        self.page.expect("#near-misses", "No importer takes .max files")
        self.page.expect_none("#no-assets .empty")
        self.page.click("#tabs button", "Skipped")
        self.page.expect("#skipped .skip", "rock.max")

    def test_the_treemap_has_areas_in_proportion_and_opens_folders(self):
        project = Project(self.folder())
        for name, side in {"big": 128, "half": 96, "small": 64}.items():
            project.paint(f"art/{name}.png", "red", size=side)
        self.open(project)
        self.page.click("#tabs button", "Size")
        self.page.click(".cell.folder", "art")
        self.page.expect("#crumbs .link:nth-child(2)", "art")
        shares = self.page.run("""
            const area = (node) => node.getBoundingClientRect().width * node.getBoundingClientRect().height;
            return [...document.querySelectorAll(".cell")].map((cell) => [cell.dataset.key, area(cell) / area(cell.parentNode)]);""")
        sizes = {name: asset["size"] for name, asset in project.assets().items()}
        self.assertCountEqual(dict(shares), sizes)
        for name, share in shares:
            self.assertAlmostEqual(share, sizes[name] / sum(sizes.values()), places=2)
        self.page.click(".cell", "half.png")
        self.page.expect("#details h2", "half.png")
        self.page.click("#tabs button", "Slowest")
        self.page.expect("#slowest .row", "big.png")

    def test_a_long_grid_has_elements_only_for_what_is_in_view(self):
        project = Project(self.folder())
        self.open(project)
        self.page.expect("#no-assets", "No assets yet")
        for number in range(500):
            project.paint(f"{number:03}.png", (number % 256, number // 256, 0))
        self.page.expect("#status-line", "500 assets")
        self.page.expect("#kinds", "All500")
        self.page.run("document.getElementById('grid').focus()")
        self.page.press("End")
        self.page.expect(".tile.cursor", "499.png")
        self.assertLess(len(self.page.texts(".tile")), 100)

    def test_hostile_names_are_only_ever_text(self):
        project = Project(self.folder())
        for number, name in enumerate(HOSTILE_NAMES):
            project.paint(name, (number, 0, 0))
            project.write(f"{name}.max", "skipped")
        self.open(project)
        shown = [re.sub("[\n\u202e]", "\ufffd", name.split("/")[-1]) for name in HOSTILE_NAMES]
        for name in shown:
            self.page.click(".tile", name)
            self.page.expect("#details h2", name)
            self.expect_pictures("#details .pane img", 2)
        for name in HOSTILE_NAMES:
            project.write(name, "broken")
        self.page.until(lambda: sorted(self.page.texts("#problems strong")), lambda names: names == sorted(shown))
        for view, selector in {"Size": ".cell", "Slowest": "#slowest", "Skipped": "#skipped .skip"}.items():
            self.page.click("#tabs button", view)
            self.page.expect(selector, "" if view == "Slowest" else shown[0])
            self.assertEqual(self.page.run("return document.querySelectorAll('body script, [onerror], img[src=x]').length"), 0)
        self.assertNotIn("\u202e", self.page.run("return [...document.querySelectorAll('[title]')].map((each) => each.title).join()"))

    def test_it_says_when_galley_has_stopped_and_reconnects(self):
        self.open(self.sample_art())
        self.page.expect("#status-title", "Up to date")
        self.ui.stop()
        self.page.expect("#status-title", "galley has stopped")
        self.project.write("moss.png", "not a picture")
        self.ui = self.serve(self.project, self.ui.port)
        self.page.expect(".tile", "moss.png")
        self.page.click("#problems .reimport")
        self.page.expect("#toast", "is being imported again")

    def test_it_is_light_or_dark_as_the_system_is_unless_told(self):
        def brightness():
            return ImageStat.Stat(Image.open(io.BytesIO(self.page.screenshot())).convert("L")).mean[0]

        self.open(self.sample_art())
        self.expect_pictures(".tile img", 5)
        self.page.prefer("light")
        self.assertGreater(brightness(), 200)
        self.page.prefer("dark")
        self.assertLess(brightness(), 60)
        self.page.click("#theme")
        self.assertGreater(brightness(), 200)
