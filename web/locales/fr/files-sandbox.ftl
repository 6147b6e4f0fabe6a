cause-module-files = le module a { $found } fichiers, pour une limite de { $limit }
cause-module-data-files = le bot a { $found } de données, pour une limite de { $limit } (le réglage data_mib). Ses plus gros fichiers sont { $largest }
cause-module-data = le bot a { $found } de données, pour une limite de { $limit } (le réglage data_mib). La plupart sont compilées dans le module, en tableaux ou en fichiers inclus
