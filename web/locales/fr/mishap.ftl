mishap = Une erreur s’est produite dans cette page : ce qu’elle affiche n’est peut-être plus à jour.
mishap-reload = Recharger
mishap-close = Fermer
