"""The review's own pages. Its other steps are the Gaps and Stability screens under its banner."""

from trimtab_tui.screens.review.view import ReviewView

VIEW = ReviewView
