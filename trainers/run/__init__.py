"""What any run needs: its folder, checkpoints, the descent step and distribution."""
