export const play = () => -3;
