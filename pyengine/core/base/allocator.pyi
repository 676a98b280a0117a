def return_free_memory() -> None:
    """glibc keeps freed pages for itself, so each scene's temporaries would add to the process for good.

    It changes no setting, and touches nothing that is in use. Other C libraries need no telling.
    """
