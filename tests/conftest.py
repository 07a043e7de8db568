pytest_plugins = ["tests.browser", "tests.loopback", "tests.projects"]
