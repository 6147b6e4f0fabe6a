-- A manifest that states no budget now gets a larger one. Those that are stored keep what they had.
-- The zip, which names the package, stays as it is.
UPDATE game_packages SET manifest = E'fuel = 5_000_000\n' || manifest
WHERE manifest !~ '(?n)^\s*["'']?fuel["'']?\s*=';
