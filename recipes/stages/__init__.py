"""The six stages that every recipe shares. `recipes/settings.sh` lists what a recipe sets."""
