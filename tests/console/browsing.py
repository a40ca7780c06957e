from playwright.sync_api import expect

OWN_PAGES = ("ask", "documents", "orders", "transactions", "events")
ADMIN_PAGES = ("dashboard", "users", "library", "grid", "audit")


def settled(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator("main")


def go(page, path):
    page.evaluate("path => { location.hash = path }", path)
    expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{path}")
    return settled(page)


def ask(page, question):
    page.locator("[name=question]").fill(question)
    page.keyboard.press("Enter")
    settled(page)
    return page.locator(".answer").last


def rows(table):
    return table.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.children].map(cell => cell.textContent))"
    )
