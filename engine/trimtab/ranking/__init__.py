"""Boards, scores, ranks and weight perturbation."""
