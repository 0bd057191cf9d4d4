"""Sort every occurrence of a name into ours, another's and unsure, and rename those taken."""
