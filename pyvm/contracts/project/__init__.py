"""Reading what Foundry and Hardhat have built. Nothing here compiles."""

from pyvm.contracts.project.builds import Project
from pyvm.contracts.project.files import DiskFolder, Folder
from pyvm.contracts.project.reading import is_project, read_folder, read_project

__all__ = ["DiskFolder", "Folder", "Project", "is_project", "read_folder", "read_project"]
