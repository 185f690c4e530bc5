from tests.web.serving import api, serve

__all__ = ["api", "serve"]
