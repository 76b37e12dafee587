from pathlib import Path

from setuptools import find_packages, setup

PACKAGES = ["configs", "corpora", "models", "export", "trainers", "serving", "postedit"]

setup(
    name="postedit",
    version="0.2.0",
    description="Find the words of a translation that need editing, and the best of competing versions.",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license_expression="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[*PACKAGES, *(f"{name}.*" for name in PACKAGES)]),
    package_data={
        "corpora": ["**/*.txt", "**/*.tsv"],
        "postedit.reports": ["templates/*"],
        "serving.presets": ["*/**/*"],
    },
    install_requires=[
        "absl-py>=2.1",
        "filelock>=3.13",
        "grpcio-health-checking>=1.70",
        "huggingface-hub>=0.30",
        "jinja2>=3.1",
        # keras-hub 0.32 fails to import beside Keras 3.16.
        "keras>=3.15,<3.16",
        "keras-hub>=0.32,<0.33",
        "matplotlib>=3.8",
        "numpy>=2.0",
        "openpyxl>=3.1",
        "orjson>=3.9",
        "pandas>=2.2",
        "pooch>=1.8",
        "pyyaml>=6.0",
        "rapidfuzz>=3.9",
        "rich>=13.7",
        "sacrebleu>=2.4",
        "safetensors>=0.4",
        "scipy>=1.13",
        "tensorboard>=2.22",
        "tensorflow>=2.22,<2.23",
        "tensorflow-serving-api>=2.21",
        # It has no wheel for Windows, where only the pretrained tagger is then missing.
        "tensorflow-text>=2.22,<2.23; platform_system != 'Windows'",
        "tqdm>=4.66",
    ],
    extras_require={
        "test": [
            "apache-beam>=2.79",
            "hypothesis",
            "lxml",
            "mypy",
            "playwright",
            "polib",
            "pytest",
            "pytest-xdist",
            "ruff",
            "scikit-learn",
            "sentencepiece",
            "trustme",
        ],
        "beam": ["apache-beam>=2.79"],
        "benchmarks": ["polib", "python-crfsuite", "scikit-learn", "torch", "transformers", "vowpalwabbit"],
    },
    entry_points={"console_scripts": ["postedit = postedit.cli:main"]},
)
