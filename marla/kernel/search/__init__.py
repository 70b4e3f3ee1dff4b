"""Alpha-beta search. It knows the rules of chess, and asks the rulebook for every judgement."""
