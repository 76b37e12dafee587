"""The long recipe of the multilingual tagger, which learns from real errors in interface strings too."""
