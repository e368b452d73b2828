"""Headless Chromium and Firefox, driven through the WebDriver programs on PATH."""

import os
import shutil

from selenium import webdriver


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"these tests need {' or '.join(names)} on PATH"
    return found


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "google-chrome")
    flags = "headless disable-gpu disable-quic no-first-run disable-sync"
    flags += " disable-background-networking disable-component-update"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def resize(browser, width, height=900):
    """A window cannot be as narrow as a telephone, but its viewport can."""
    size = {"width": width, "height": height}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
