"""The chance that each block is main text."""
