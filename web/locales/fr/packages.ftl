cause-replay-needs-package = cette partie se joue avec le paquet { $name } (SHA-256 { $sha256 }) ; donnez le dossier ou le zip de cette version avec --game
cause-replay-undrawn = cette partie ne peut pas être dessinée : { $detail }
cause-setting-choice = doit valoir l’un de { $choices }, et non { $given }
