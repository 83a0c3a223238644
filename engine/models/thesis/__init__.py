"""The kernel stick-breaking density regression of Huoh (2013), after Dunson and Park (2008)."""
