"""report.html and the feedback pages, in headless Chromium."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classes import FILE, RIGHT, TEMPLATE, WRONG, marks, results, students, table
from conftest import LEARN, environment, filled, write_tree
from selenium import webdriver

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs confinement")
ATTACK = "<script>document.title='hacked'</script>"
MARKUP_NAME = "<img src=x onerror=alert(1)> #?%"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.add_argument("--headless=new")
    options.add_argument("--disable-background-networking")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    files = {
        "Zoé": RIGHT,
        "Émile": WRONG,
        "emile": filled("03", "(z)"),
        "Farid": "# another comment\n" + WRONG,
        "Gina": TEMPLATE,
        MARKUP_NAME: f'print("{ATTACK}")\n' + filled("03", f'"{ATTACK}"'),
    }
    root = tmp_path_factory.mktemp("pages")
    write_tree(root / "class", {f"{name}/{FILE}": code for name, code in files.items()})
    write_tree(root, {"mine.csv": f"student,exercise,points,comment\nGina,3,0.09,{ATTACK}\n"})
    command = [*LEARN, "grade", "class", "--out", "marks", "--overrides", "mine.csv"]
    subprocess.run(command, cwd=root, env=environment(), check=True, timeout=280)
    return root / "marks"


def texts(browser, selector):
    return [element.text for element in browser.find_elements("css selector", selector)]


def test_report(browser, out):
    browser.get((out / "report.html").as_uri())
    assert texts(browser, "#distribution b") == ["5", *"00000000", "1"]
    assert texts(browser, "#teach h3 .badge") == ["83%"]
    assert texts(browser, "#teach tr")[0].startswith("2 z\nYour curve falls")
    assert f'"{ATTACK}"' in texts(browser, "#teach td code")
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [
        1,
        0,
    ]


def test_table_sorts_and_searches(browser, out):
    browser.get((out / "report.html").as_uri())
    mark = browser.find_elements("css selector", "#students th button")[2]
    mark.click()
    assert texts(browser, "#students td:nth-child(3)") == [*"0000", "9", "100"]
    mark.click()
    assert texts(browser, "#students td a")[:2] == ["Zoé", "Gina"]
    browser.find_element("css selector", "#students input").send_keys("emi")
    assert set(texts(browser, "#students td a")) == {"", "Émile", "emile"}


def test_each_link_leads_to_that_student_alone(browser, out):
    names = list(students(out))
    browser.get((out / "report.html").as_uri())
    links = dict(browser.execute_script("return [...document.links].map(a => [a.text, a.href])"))
    for name in names:
        browser.get(links[name])
        assert texts(browser, "h1") == [name]
        assert (
            browser.execute_script("return document.scripts.length + document.images.length") == 0
        )
        page = browser.execute_script("return document.documentElement.textContent")
        assert [other for other in names if other in page] == [name]
        assert str(results(out)["seed"]) not in browser.page_source


def test_feedback_has_the_code_and_the_diagnosis_of_check(browser, out, check):
    browser.get((out / students(out)["Émile"]["page"]).as_uri())
    checked = check("03", WRONG)
    assert texts(browser, ".headline") == [checked["message"]]
    assert texts(browser, "ol li") == WRONG.splitlines()
    assert texts(browser, f"ol li:nth-child({checked['line']}) mark.wrong") == ["z"]
    assert texts(browser, ".total") == ["0 / 100"]
    assert texts(browser, "dt") == ["Check", "Tried", "Expected", "Got"]


def test_the_guide_can_be_followed_on_the_example_class(learn, tmp_path):
    script = Path(__file__).parents[1] / "scripts" / "example_class.py"
    subprocess.run([sys.executable, script, tmp_path, "--students", "3"], check=True)
    done = learn("grade", "submissions.zip", "--gradebook", "worksheet.csv", "--out", "marks")
    assert done.returncode == 0
    filled_in = [row[2] for row in table(tmp_path / "marks" / "gradebook.csv")[1:]]
    assert filled_in == [*(f"{mark:.2f}" for mark in marks(tmp_path / "marks").values()), ""]
    assert len(set(filled_in)) > 2
