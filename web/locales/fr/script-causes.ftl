cause-script-file = { $file } : { $problem }
cause-script-line = { $file }, ligne { $line } : { $problem }
cause-script-start-up-fuel = le démarrage du script tombe en panne sèche (il dispose de { $fuel } unités de carburant). Cherchez une boucle sans fin hors de play, que l’arbitre appelle lui-même une fois par tour
cause-script-runtime = le module contient un script pour un interpréteur { $language } que cette version n’a pas. Utilisez le fichier du script, ou mettez Stallmanite à jour
cause-script-notebook = c’est un carnet Jupyter, pas un script ; enregistrez son code dans un fichier .py (Fichier, puis Télécharger ou Exporter), et utilisez celui-ci
cause-script-pyc = c’est du Python compilé (.pyc) ; utilisez le fichier .py dont il provient
cause-script-typescript = c’est du TypeScript ; compilez-le avec tsc, en module ES, et utilisez le fichier .js
cause-script-txt = c’est un fichier texte, car son nom finit par .txt, ce que Windows peut masquer ; renommez-le { $name }
