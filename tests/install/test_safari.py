"""The page's use of the screen and of voices, under WebKit's rules."""

from pathlib import Path

import pytest

import referee

SCRIPT = Path(referee.__file__).parent / "web" / "static" / "device.js"
WEBKIT = """
const inClick = () => window.event?.type === "click";
Object.assign(window, { locks: [], spoken: [] });
let [mayLock, maySpeak] = [false, false];
Object.defineProperty(navigator, "wakeLock", { value: { async request() {
  if (!(mayLock ||= inClick())) throw new DOMException("Permission was denied", "NotAllowedError");
  locks.push({ released: false });
  return locks.at(-1);
} } });
speechSynthesis.speak = (sentence) => (maySpeak ||= inClick()) && spoken.push(sentence.text);
"""


@pytest.fixture(scope="module")
def safari(launch_browser):
    browser = launch_browser()
    page = browser.new_page(locale="en-GB")
    page.set_content("<p>Blink</p>")
    page.add_script_tag(content=WEBKIT)
    page.evaluate(
        "async text => { window.device = await import(`data:text/javascript,${encodeURIComponent(text)}`) }",
        SCRIPT.read_text(),
    )
    yield page
    browser.close()


def test_one_click_keeps_the_screen_on_and_lets_the_page_speak(safari):
    safari.evaluate("device.stayAwake(), device.allowSpeech()")
    assert safari.evaluate("locks.length") == 0
    safari.click("p")
    safari.click("p")
    safari.evaluate("speechSynthesis.speak(new SpeechSynthesisUtterance('Foul'))")
    assert safari.evaluate("[locks.length, spoken]") == [1, ["", "Foul"]]
    safari.evaluate("locks[0].released = true, document.dispatchEvent(new Event('visibilitychange'))")
    assert safari.evaluate("locks.length") == 2


@pytest.mark.parametrize(("defaults", "best"), [((0, 1, 2, 3), "Daniel"), ((), "Daniel"), ((2,), "Samantha")])
def test_a_default_voice_counts_only_if_it_is_the_only_one(safari, defaults, best):
    installed = [
        ("speech.synthesis.voice.Albert", "en-US"),
        ("eloquence.en-GB.Grandma", "en-GB"),
        ("voice.compact.en-US.Samantha", "en-US"),
        ("voice.compact.en-GB.Daniel", "en-GB"),
    ]
    voices = [
        {"voiceURI": f"com.apple.{name}", "lang": lang, "default": place in defaults}
        for place, (name, lang) in enumerate(installed)
    ]
    assert safari.evaluate("voices => device.bestVoice(voices).voiceURI", voices).endswith(best)
