"""A module for each subject, named after it, with a function `subject_for(study, material)`."""
