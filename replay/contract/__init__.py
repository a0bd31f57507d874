"""`replay.toml`: what a project adds to what its tools imply."""

from replay.contract.loading import DEFAULT_CONTRACT, Contract, Section, load_contract

__all__ = ["DEFAULT_CONTRACT", "Contract", "Section", "load_contract"]
