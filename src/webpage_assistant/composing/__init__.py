"""Shares out the budget, and puts together the prompt, the statuses and an answer's ending."""
