"""The phrases of english.py in other languages. All are model-translated; corrections are welcome."""
