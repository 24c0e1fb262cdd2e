import json

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.servers import serving

MARKUP = "<script>alert(1)</script>"


class Page:
    def __init__(self, browser, url, width=1200):
        self.browser = browser
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get_log("browser")
        browser.get(url)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, label):
        self.browser.find_element("xpath", f"//button[.='{label}']").click()

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text + Keys.ENTER)

    def ask(self, question):
        self.type("#question", question)
        return self.answer()

    def answer(self):
        self.find("#result[aria-busy=false]")
        return self.texts("#answer td")

    def wait_for(self, selector, text):
        WebDriverWait(self.browser, 30).until(lambda _: text in "".join(self.texts(selector)))

    def errors(self):
        """What failed to run or to load. The browser can reach nothing but loopback."""
        return [entry["message"] for entry in self.browser.get_log("browser")]


@pytest.fixture
def page(browser, server):
    return Page(browser, server.url)


def last_example(path):
    return json.loads(path.read_text(encoding="utf-8").splitlines()[-1])


def test_it_shows_the_answer_and_the_evidence(page):
    assert page.ask("What is the most populous city in California?") == ["Los Angeles"]
    assert page.texts(".status") == ["Answered"]
    assert "largest population" in page.find(".english").text
    assert {"population", "California"} <= set(page.texts(".words small"))
    WebDriverWait(page.browser, 30).until(
        lambda _: page.find(".tree img").get_property("naturalWidth") > 100
    )
    page.click("SQL")
    assert page.find("#forms pre").text.startswith(("SELECT", "WITH"))
    assert page.errors() == []


def test_it_asks_corrects_and_saves(page, taught_file):
    question = "What is the population of New York?"
    first = page.ask(question)
    page.find(".readings li:nth-child(2) button").click()
    page.wait_for("#taught", "Saved to taught.jsonl")
    example = last_example(taught_file)
    assert (example["question"], len(example["answer"])) == (question, 1)
    assert page.texts(".gives")[1] == str(example["answer"][0]) != first[0]

    page.ask("What is the seat of Texas?")
    page.type("[name=answer]", "Austen")
    page.wait_for("#taught", "the nearest name is 'Austin'")
    page.type("[name=answer]", "Austin")
    page.wait_for("#taught", '"answer":["Austin"]')
    assert last_example(taught_file) == {
        "question": "What is the seat of Texas?",
        "answer": ["Austin"],
    }


def test_it_follows_up_until_told_to_start_afresh(page):
    page.ask("What is the capital of Texas?")
    assert page.ask("and Narnia?") == []
    assert page.ask("and Ohio?") == ["Columbus"]
    assert page.texts("#topic q") == ["What is the capital of Ohio?"]
    page.click("Start afresh")
    assert page.ask("and Utah?") != ["Salt Lake City"]


def test_it_offers_examples_and_the_schema_and_reports_errors(page):
    page.find("#suggestions button").click()
    assert page.answer()
    page.type("#schema input", "flows")
    assert page.texts("#schema summary code") == ["flows_through"]
    assert page.ask("why " * 60) == []
    assert "limit of 50 words" in page.find("#problem").text


def test_nothing_overflows_a_phone(browser, server):
    page = Page(browser, server.url, width=360)
    assert page.ask("Which rivers flow through both Colorado and Texas?")
    page.click("SPARQL")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_the_openapi_page_needs_no_network(browser, server):
    page = Page(browser, f"{server.url}/docs")
    page.wait_for(".opblock-summary-path", "/parse")
    assert page.errors() == []


def test_markup_stays_text_and_a_long_answer_is_paged(browser, many_parts, tmp_path):
    pets = tmp_path / "pet.csv"
    pets.write_text(f"name,legs,<b>toy</b>\n{MARKUP},4,<img src=x>\nTom,3,ball\n")
    options = ["--kb", pets, "--kb", many_parts, "--teach", tmp_path / "a.jsonl", "--workers", 1]
    with serving(*options) as server:
        page = Page(browser, server.url)
        assert page.ask("Which pet has the most legs?") == [MARKUP]
        page.click("This is right")
        page.wait_for("#taught", MARKUP)
        assert page.ask(f"What are the legs of {MARKUP}?") == ["4"]
        assert MARKUP in page.find(".english").text
        assert MARKUP in "".join(page.texts("#schema p"))
        assert page.texts("body script, body b, img[src=x]") == []

        assert page.ask("List the parts") == [f"P{number:05}" for number in range(25)]
        page.click("Next")
        assert page.texts(".range") == ["26–50 of 100,000"]
        page.find(".pager input").send_keys("9999" + Keys.ENTER)
        assert page.answer()[-1] == "P99999"
        assert page.errors() == []
