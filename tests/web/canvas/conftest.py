from tests.web.page.conftest import chromium, serve, server, ville, visit

__all__ = ["chromium", "serve", "server", "ville", "visit"]
