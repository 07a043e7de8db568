import os
import tempfile

pytest_plugins = ["tests.browser", "tests.loopback", "tests.models", "tests.projects"]

# No test finds a sentence model, in this user's cache or on the hub, unless it serves one itself.
_NO_MODELS = tempfile.TemporaryDirectory()
os.environ.setdefault("USERS_HF_HUB_CACHE", os.environ.get("HF_HUB_CACHE", ""))
os.environ |= {"HF_HUB_CACHE": _NO_MODELS.name, "HF_ASSETS_CACHE": _NO_MODELS.name, "HF_HUB_OFFLINE": "1"}
