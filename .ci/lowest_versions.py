"""Prints a pin to the lowest allowed version of each dependency that users install."""

import configparser
from pathlib import Path

USERS_EXTRAS = ("redis", "playwright")

metadata = configparser.ConfigParser()
metadata.read(Path(__file__).parents[1] / "setup.cfg")
requirements = metadata["options"]["install_requires"].split()
for extra in USERS_EXTRAS:
    requirements += metadata["options.extras_require"][extra].split()
for requirement in requirements:
    name, floor = requirement.split(">=")
    print(f"{name}=={floor}", end=" ")
