"""Doctor gathers facts, then derives findings from them."""
