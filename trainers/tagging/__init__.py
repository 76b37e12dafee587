"""What trains both taggers: Algorithm 1, roll-outs and calibration."""
