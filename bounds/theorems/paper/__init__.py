"""The statements of Bassily, Smith, Steinke and Ullman (2015), Sections 1 to 4."""
