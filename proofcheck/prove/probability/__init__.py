"""Almost-sure statements, measurability, integrability and expectations."""
