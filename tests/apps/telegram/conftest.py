from tests.phone.conftest import api, phone, ville

__all__ = ["api", "phone", "ville"]
